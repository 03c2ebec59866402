version: 1
name: desk
description: Answers a ticket once.

nodes:
  ticket:
    type: input
    settings:
      schema:
        type: object
        required: [id]
        properties:
          id: {type: integer}
  copy:
    type: transform
    settings:
      value: {id: "{{ input.id }}"}
  clerk:
    type: agent
    settings:
      model: local/small
      prompt: "Answer ticket {{ nodes.copy.id }}."
  lookup:
    type: http
    settings:
      description: Read an order.
      parameters:
        type: object
        required: [order]
        properties:
          order: {type: integer}
      url: "RECEIVER/orders/{{ args.order }}"
  send:
    type: http
    settings:
      description: Send the answer.
      parameters:
        type: object
        required: [text]
        properties:
          text: {type: string}
          order: {type: integer}
      terminal: true
      answer: "{{ args.text }}"
      channel: answer
      method: POST
      url: "RECEIVER/tickets/{{ nodes.copy.id }}"
      body: {text: "{{ args.text }}", order: "{{ args.order }}"}
  fallback:
    type: output.webhook
    settings:
      channel: answer
      url: "RECEIVER/tickets/{{ nodes.copy.id }}"
      body: {text: "{{ nodes.clerk.text }}"}
  result:
    type: output.response
    settings:
      value: {id: "{{ nodes.copy.id }}", text: "{{ nodes.clerk.text }}"}

edges:
  - {from: ticket, to: copy}
  - {from: copy, to: clerk}
  - {from: lookup, to: clerk.tools}
  - {from: send, to: clerk.tools}
  - {from: clerk, to: fallback}
  - {from: fallback, to: result}
