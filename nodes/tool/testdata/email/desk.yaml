version: 1
name: desk
nodes:
  in: {type: input}
  desk:
    type: agent
    settings: {model: local/m, prompt: "{{ input.text }}"}
  reply:
    type: email
    settings:
      description: Answers the customer.
      parameters: {type: object, required: [text], properties: {text: {type: string}}}
      terminal: true
      connection: office
      to: "{{ input.from }}"
      subject: Your question
      text: "{{ args.text }}"
      attachments: "{{ input?.file }}"
  notify:
    type: email
    settings:
      description: Tells the manager.
      approval: never
      connection: office
      to: manager@example.com
      bcc: audit@example.com
      subject: A complaint
      text: "{{ input.text }}"
  answer:
    type: output.email
    settings:
      connection: office
      to: "{{ input.from }}"
      subject: Your question
      text: "{{ nodes.desk.text }}"
      attachments: "{{ input?.file }}"
edges:
  - {from: in, to: desk}
  - {from: desk, to: answer}
  - {from: reply, to: desk.tools}
  - {from: notify, to: desk.tools}
