// Short names for the API's generated schemas.
import type { components } from "./schema";

type Schemas = components["schemas"];

export type AgentSummary = Schemas["AgentSummary"];
export type CaseHeading = Schemas["Heading"];
export type CaseList = Schemas["CaseList"];
export type CaseResult = Schemas["Result"];
export type Channel = Schemas["Channel"];
export type Connection = Schemas["ConnectionInfo"];
export type ConnectionRequest = Schemas["ConnectionRequest"];
export type Decision = Schemas["Decision"];
export type Diagnosis = Schemas["Diagnosis"];
export type EarlierEffect = Schemas["EarlierEffect"];
export type Effect = Schemas["Effect"];
export type Form = Schemas["Form"];
export type GraphSummary = Schemas["GraphSummary"];
export type Handoff = Schemas["Handoff"];
export type ListedRun = Schemas["ListedRun"];
export type NodeError = Schemas["Error"];
export type NodeState = Schemas["NodeState"];
export type NodeType = Schemas["NodeType"];
export type Outline = Schemas["Outline"];
export type Pending = Schemas["Pending"];
export type Problem = Schemas["Problem"];
export type QuestionHeading = Schemas["QuestionHeading"];
export type QuestionRecord = Schemas["Question"];
export type Remembered = Schemas["Remembered"];
export type Report = Schemas["Report"];
export type RetryPreview = Schemas["RetryPreview"];
export type Run = Schemas["Run"];
export type RunEvent = Schemas["Event"];
export type RunSummary = Schemas["RunSummary"];
export type StoredDraft = Schemas["Draft"];
export type TestReport = Schemas["TestReport"];
export type Update = Schemas["Update"];
