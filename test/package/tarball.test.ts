import { testInstalled } from "./installed.ts";
import { tarballIn } from "./project.ts";

testInstalled(tarballIn, "5.9");
