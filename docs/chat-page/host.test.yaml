graph: host.yaml

cases:
  - name: a confirmed table is booked
    input: &request {message: A table for two on Friday at seven}
    models:
      host:
        - &book
          text: Let me book that.
          calls: [{tool: book_table, args: {time: "Friday 19:00", guests: 2}}]
        - text: Your table is booked.
    replies:
      book_table: [{status: 201, request_contains: '"guests":2'}]
    decisions:
      book_table: [approve]
    expect:
      output: Your table is booked.
      effects:
        - {node: book_table, status: delivered}

  - name: a declined table is not
    input: *request
    models:
      host:
        - *book
        - text: I have booked nothing.
    decisions:
      book_table: [reject]
    expect:
      output: I have booked nothing.
      effects: []
