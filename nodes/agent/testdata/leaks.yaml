version: 1
name: leaks
description: The side doors by which guarded text could still reach a model, memory or an error.
nodes:
  in: {type: input}
  desk:
    type: agent
    settings:
      model: m/x
      prompt: "Ticket: {{ input }}"
      max_retries: 1
      context_tokens: 2000
      output_schema: {type: object}
      memory: {scope: graph}
      judge: {criteria: [{name: fair}]}
      guards:
        - {at: before_model, pii: card, action: redact}
        - {at: before_model, when: text contains "CLASSIFIED"}
        - {at: before_model, pattern: EMBARGOED}
        - {at: round_end, pii: email, action: redact}
        - {at: round_end, when: text contains "MERGER"}
  file: {type: http, settings: {description: Read the file., url: "https://office.example/file"}}
  post: {type: output.webhook, settings: {url: "https://hooks.example/token-in-the-path"}}
edges:
  - {from: in, to: desk}
  - {from: file, to: desk.tools}
  - {from: desk, to: post}
