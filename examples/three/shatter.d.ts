// The type of what `nacre export` writes, for the checker.
export { default } from "../../src/export/web/material.js";
