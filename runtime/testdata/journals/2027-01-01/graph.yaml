version: 1
name: office
description: The graph that new journals are made from. Each set keeps the copy that it ran.
nodes:
  in: {type: input}
  charge: {type: http, settings: {method: POST, url: "https://receiver.test/charge", body: {n: "{{ input.n }}", at: "{{ now() }}"}}}
  helper:
    type: agent
    settings:
      model: m/x
      prompt: "{{ input.question }}"
      memory: {scope: user, notes: true}
      judge:
        criteria:
          - {name: exact, description: Names the seat., required: true}
          - {name: short, rule: len(candidate.text) < 100}
  expert:
    type: agent
    settings: {description: Books seats., model: m/x, prompt: Book a seat.}
  book:
    type: http
    settings: {description: Books., method: POST, url: "https://receiver.test/book", approval: never}
  send:
    type: http
    settings:
      description: Replies.
      terminal: true
      parameters: {type: object, required: [text], properties: {text: {type: string}}}
      answer: "{{ args.text }}"
      method: POST
      url: https://receiver.test/reply
      body: {text: "{{ args.text }}"}
      channel: reply
  reply: {type: output.webhook, settings: {url: "https://receiver.test/reply", body: {text: "{{ nodes.helper.text }}"}, channel: reply}}
  check: {type: http, settings: {url: "https://receiver.test/check", retries: 0}}
  end: {type: output.response, settings: {value: {text: "{{ nodes.helper.text }}", charged: "{{ nodes.charge.body.n }}"}}}
edges:
  - {from: in, to: charge}
  - {from: charge, to: helper}
  - {from: expert, to: helper.tools}
  - {from: book, to: expert.tools}
  - {from: send, to: helper.tools}
  - {from: helper, to: reply}
  - {from: reply, to: check}
  - {from: check, to: end}
