version: 1
name: host
description: Chats with a guest, and books a table once the guest confirms it.

nodes:
  guest:
    type: input
    settings:
      schema:
        type: object
        required: [message]
        properties:
          message: {type: string, minLength: 1, maxLength: 2000}

  host:
    type: agent
    settings:
      model: local/qwen3
      system: You take bookings for a restaurant. Be brief.
      prompt: "{{ input.message }}"
      stream: true

  # A write that a model chooses waits for approval. Here the guest gives it.
  book_table:
    type: http
    settings:
      description: Book a table.
      parameters:
        type: object
        required: [time, guests]
        properties:
          time: {type: string}
          guests: {type: integer, minimum: 1, maximum: 12}
      method: POST
      url: https://restaurant.example/bookings
      body: {time: "{{ args.time }}", guests: "{{ args.guests }}"}

  answer:
    type: output.response
    settings:
      value: "{{ nodes.host.text }}"

edges:
  - {from: guest, to: host}
  - {from: book_table, to: host.tools}
  - {from: host, to: answer}
