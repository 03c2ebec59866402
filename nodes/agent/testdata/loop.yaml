version: 1
name: loop
description: An agent with no judge, so that only recovering and continuing can move a counter.
nodes:
  in: {type: input}
  clerk:
    type: agent
    settings: {model: m/x, system: You know the library., prompt: "Asked: {{ input.q ?? 'Is it in?' }}", max_iterations: 4, provider_retries: 2}
  shelf:
    type: http
    settings:
      description: Look a book up.
      parameters: {type: object, required: [id], properties: {id: {type: integer}, branch: {type: string}}}
      url: https://library.example/books/{{ args.id }}
      query: {branch: "{{ args.branch }}"}
  reserve:
    type: http
    settings:
      description: Reserve a book.
      parameters: {type: object, properties: {id: {type: integer}}}
      method: POST
      url: https://library.example/holds
      body: {book: "{{ args.id }}"}
      approval: never
  ring:
    type: http
    settings: {description: Ring the desk's bell., method: POST, url: "https://library.example/bell", approval: never, repeatable: true}
  notify:
    type: output.webhook
    label: Tell the reader
    settings: {url: "https://hidden.example/readers", body: {text: "{{ nodes.clerk.text }}"}}
  result: {type: output.response, settings: {value: "{{ nodes.clerk.text }}"}}
edges:
  - {from: in, to: clerk}
  - {from: shelf, to: clerk.tools}
  - {from: reserve, to: clerk.tools}
  - {from: ring, to: clerk.tools}
  - {from: clerk, to: notify}
  - {from: notify, to: result}
