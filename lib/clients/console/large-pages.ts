export { default as ExperimentPage } from "./experiment/page.tsx";
export { default as ProtocolPage } from "./protocol/page.tsx";
export { default as RunPage } from "./run/page.tsx";
