version: 1
name: terminal
description: A judged agent whose terminal tool is paired with an output.
nodes:
  in: {type: input}
  desk:
    type: agent
    settings:
      model: m/x
      prompt: My kettle broke.
      max_iterations: 5
      max_retries: 2
      judge:
        criteria:
          - {name: honest, description: Promises only what was done., required: true}
          - {name: warm, description: Is friendly., weight: 3}
  order: {type: http, settings: {description: Read the order., url: "https://shop.example/order"}}
  refund: {type: http, settings: {description: Refund the order., method: POST, url: "https://shop.example/refund"}}
  say:
    type: http
    settings:
      description: Reply to the customer.
      parameters: {type: object, required: [text], properties: {text: {type: string}}}
      terminal: true
      answer: "{{ args.text }}"
      method: POST
      url: https://shop.example/messages
      body: {text: "{{ args.text }}"}
  reply: {type: output.webhook, settings: {url: "https://shop.example/messages", body: {text: "{{ nodes.desk.text }}"}}}
  close: {type: http, settings: {method: PATCH, url: "https://shop.example/messages", body: {after: "{{ nodes.reply?.status }}"}}}
edges:
  - {from: in, to: desk}
  - {from: order, to: desk.tools}
  - {from: refund, to: desk.tools}
  - {from: say, to: desk.tools}
  - {from: desk, to: reply}
  - {from: reply, to: close}
