version: 1
name: desk
nodes:
  ticket:
    type: input
    settings:
      schema: {type: object, required: [say], properties: {say: {type: string}}}
  clerk:
    type: agent
    settings: {model: mock/small, prompt: "{{ input.say }}", provider_retries: 0}
  send:
    type: http
    settings:
      description: Send the reply.
      parameters: {type: object, required: [text], properties: {text: {type: string}}}
      terminal: true
      answer: "{{ args.text }}"
      method: POST
      url: RECEIVER_URL/accept
      body: {text: "{{ args.text }}"}
  reply:
    type: output.webhook
    settings:
      url: RECEIVER_URL/accept
      body: {text: "{{ nodes.clerk.text }}"}
  result:
    type: output.response
    settings: {value: "{{ nodes.clerk.text }}"}
edges:
  - {from: ticket, to: clerk}
  - {from: send, to: clerk.tools}
  - {from: clerk, to: reply}
  - {from: reply, to: result}
