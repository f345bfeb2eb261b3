import { testInstalled } from "./installed.ts";
import { gitUrlIn } from "./project.ts";

testInstalled(gitUrlIn, "7.1");
