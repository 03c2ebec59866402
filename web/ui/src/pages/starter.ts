import { emptyDocument, type GraphDocument } from "../document/document";

/** The smallest graph that is worth running: it needs only a model, and can be chatted with. */
export function assistantDocument(name: string, model: string): GraphDocument {
  const message = { type: "string", description: "What the person wrote." };
  return {
    ...emptyDocument(name),
    description: "An agent that answers a message, and remembers the conversation.",
    nodes: {
      start: {
        type: "input",
        settings: { schema: { type: "object", required: ["message"], properties: { message } } },
      },
      assistant: {
        type: "agent",
        settings: { model, system: "You are a helpful assistant. Answer briefly.", prompt: "{{ input.message }}" },
      },
      answer: { type: "output.response", settings: { value: "{{ nodes.assistant.text }}" } },
    },
    edges: [
      { from: "start", to: "assistant" },
      { from: "assistant", to: "answer" },
    ],
  };
}
