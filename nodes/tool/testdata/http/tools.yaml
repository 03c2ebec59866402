version: 1
name: tools
nodes:
  in: {type: input}
  desk: {type: agent, settings: {model: m/x, prompt: Help.}}
  list:
    type: http
    settings:
      description: Lists the orders.
      url: https://shop.test/orders
      paginate: {by: cursor, items: page.body.data, next: "page.body?.next"}
  invoice: {type: http, settings: {description: Fetches the invoice., url: https://shop.test/invoice.pdf}}
  note:
    type: http
    settings:
      description: Leaves a note.
      parameters: {type: object, properties: {text: {type: string}, topic: {type: string}}}
      approval: never
      method: POST
      url: https://shop.test/notes
      body_type: form
      body: {text: "{{ args.text }}", topic: "{{ args.topic }}"}
edges:
  - {from: in, to: desk}
  - {from: list, to: desk.tools}
  - {from: invoice, to: desk.tools}
  - {from: note, to: desk.tools}
