import { NOT_LINUX } from "../support/linux.ts";
import { verifyContract } from "../support/verify_contract.ts";

verifyContract({ ignore: NOT_LINUX, realApps: { "linux/vim": "vim", "linux/less": "less" } });
