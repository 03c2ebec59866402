version: 1
name: attachments
nodes:
  in:
    type: input
    settings:
      schema:
        type: object
        properties:
          question: {type: string}
          scan: {type: file}
          more: {type: array, items: {type: file}}
  which:
    type: switch
    settings:
      cases:
        - {port: guarded, when: input.question == "guarded"}
        - {port: judged, when: input.question == "judged"}
        - {port: blind, when: input.question == "blind"}
  reader:
    type: agent
    settings:
      model: p/small
      prompt: "{{ input.question }}"
      attachments: ["{{ input?.scan }}", "{{ input?.more }}"]
  guarded:
    type: agent
    settings:
      model: p/small
      prompt: Read it.
      attachments: "{{ input.scan }}"
      guards:
        - {at: before_model, pii: [email], action: redact}
        - {at: before_model, pattern: "(?m)^SECRET$", message: It is secret.}
        - {at: before_model, when: 'text contains "salary"', message: It is personal.}
  judged:
    type: agent
    settings:
      model: p/small
      prompt: Read them.
      attachments: "{{ input.more }}"
      budget: {tokens: 4000}
      judge: {model: p/judge, criteria: [{name: grounded}]}
  blind:
    type: agent
    settings:
      model: p/small
      prompt: Read them.
      attachments: "{{ input.more }}"
      judge: {attachments: false, criteria: [{name: polite}]}
edges:
  - {from: in, to: which}
  - {from: which.default, to: reader}
  - {from: which.guarded, to: guarded}
  - {from: which.judged, to: judged}
  - {from: which.blind, to: blind}
