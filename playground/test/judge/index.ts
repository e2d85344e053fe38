import "./outcomes";
import "./predictions";
import "./edits";
