import "./size";
import "./exercises";
import "./page";
import "./drafts";
import "./output";
import "./access";
import "./explain-page";
import "./firefox";
