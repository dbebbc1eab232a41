import { componentStyles } from "./styles-components.js";
import { frameStyles } from "./styles-frame.js";
import { narrowStyles } from "./styles-narrow.js";

export const styles = frameStyles + componentStyles + narrowStyles;
