import { completeAnchors } from "./anchor-field.js";
import { sendDecisions } from "./decisions.js";
import { keepDrafts } from "./drafts.js";
import { keepFocus } from "./focus.js";
import { showFindingsAtLines } from "./line-findings.js";
import { pickLines } from "./line-picker.js";
import { guardLiveUpdates } from "./live.js";
import { revealSought } from "./sought.js";
import { revealCurrentTabs } from "./tabs.js";

completeAnchors();
keepDrafts();
keepFocus();
guardLiveUpdates();
pickLines();
revealCurrentTabs();
revealSought();
sendDecisions();
showFindingsAtLines();
