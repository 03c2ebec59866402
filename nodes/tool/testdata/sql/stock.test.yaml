graph: stock.yaml

cases:
  - name: a list of rows is a whole result
    input: &input {room: back}
    replies:
      shelves: [{result: [{name: A, id: 9007199254740993}], request_contains: [room = $1, '$1 = "back"']}]
    models:
      clerk: [{text: One shelf., request_contains: "9007199254740993"}]
    expect:
      effects: []
      that: ['nodes.shelves.columns == ["name", "id"]', nodes.shelves.count == 1, "!nodes.shelves.truncated"]

  - name: a step fails on too many rows
    input: *input
    replies:
      shelves: [{result: [{name: A}, {name: B}, {name: C}]}]
    expect: {status: failed, error: {code: too_many_rows}}

  - name: a model hears of a refused query, of an error, and of missing rows
    input: *input
    replies:
      shelves: [{}]
      ask:
        - declined: relation "part" does not exist (SQLSTATE 42P01)
        - result: [{id: 1}, {id: 2}, {id: 3}]
    models:
      clerk:
        - calls: [{tool: ask, args: {query: DELETE FROM parts}}]
        - calls: [{tool: ask, args: {query: SELECT id FROM part}}]
          request_contains: "Error (invalid_query): the query was not run: it can only read"
        - calls: [{tool: ask, args: {query: SELECT id FROM parts}}]
          request_contains: does not exist
        - text: There are more than two.
          request_contains: "Incomplete: there are more rows than the 2 shown"
          request_lacks: '"id":3'
    expect: {status: succeeded, effects: []}

  - name: a model's write is approved first, and what it left out is NULL
    input: *input
    replies:
      shelves: [{}]
      reserve: [{error: refused}, {result: {count: 1}, request_contains: [$1 = null, $2 = 7]}]
    decisions: {reserve: [approve]}
    models:
      clerk:
        - calls: [{tool: reserve, args: {part: 7}}]
        - {text: Reserved., request_contains: "Done. Row count: 1."}
    expect:
      effects:
        - {node: reserve, status: delivered, channel: "shop: UPDATE parts SET held = true, note = {{ args.note }} WHERE id = {{ args.part }}"}

  - name: a write in doubt that a person found done claims no count
    input: *input
    replies:
      shelves: [{}]
      reserve: [{error: cut}]
    decisions: {reserve: [approve, delivered]}
    models:
      clerk:
        - calls: [{tool: reserve, args: {part: 7}}]
        - {text: Reserved., request_contains: Done. The result was not seen.}
    expect: {status: succeeded}
