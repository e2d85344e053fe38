import "./same-bytes";
import "./page";
import "./explain-page";
