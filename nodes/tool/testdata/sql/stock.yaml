version: 1
name: stock
nodes:
  in: {type: input}
  shelves:
    type: sql
    settings: {connection: shop, max_rows: 2, query: "SELECT name FROM shelves WHERE room = {{ input.room }}"}
  clerk:
    type: agent
    settings: {model: local/m, prompt: "Shelves: {{ nodes.shelves.rows }}"}
  ask:
    type: sql
    settings:
      connection: shop
      description: Runs a query that reads.
      parameters: {type: object, required: [query], properties: {query: {type: string}}}
      query: "{{ raw(args.query) }}"
      max_rows: 2
  reserve:
    type: sql
    settings:
      connection: shop
      description: Reserves a part.
      parameters: {type: object, required: [part], properties: {part: {type: integer}, note: {type: string}}}
      effect: write
      query: |
        UPDATE parts SET held = true, note = {{ args.note }}
        WHERE id = {{ args.part }};
edges:
  - {from: in, to: shelves}
  - {from: shelves, to: clerk}
  - {from: ask, to: clerk.tools}
  - {from: reserve, to: clerk.tools}
