version: 1
name: conversation
description: An agent that sees two earlier turns, or one that sees none.
nodes:
  in: {type: input}
  route: {type: switch, settings: {cases: [{port: forget, when: "input?.forget == true"}, {port: talk, when: "true"}]}}
  desk:
    type: agent
    settings:
      model: m/x
      prompt: "{{ input.q }}"
      history: 2
      guards: [{at: before_model, pattern: hunter2, message: That is a password.}]
  stranger: {type: agent, settings: {model: m/x, prompt: "{{ input.q }}", history: 0}}
  order: {type: http, settings: {description: Read the order., url: "https://shop.example/order"}}
  refund: {type: http, settings: {description: Refund the order., method: POST, url: "https://shop.example/refund"}}
  say:
    type: http
    settings:
      description: Reply to the customer.
      parameters: {type: object, properties: {text: {type: string}}}
      terminal: true
      answer: "{{ args.text }}"
      approval: never
      method: POST
      url: https://shop.example/messages
      body: {text: "{{ args.text }}"}
edges:
  - {from: in, to: route}
  - {from: route.talk, to: desk}
  - {from: route.forget, to: stranger}
  - {from: order, to: desk.tools}
  - {from: refund, to: desk.tools}
  - {from: say, to: desk.tools}
