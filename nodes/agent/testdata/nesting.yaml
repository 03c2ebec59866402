version: 1
name: nesting
description: Three agents, each a tool of the one above.
nodes:
  in: {type: input}
  chief: {type: agent, settings: {model: m/chief, prompt: Plan the trip., budget: {tokens: 1000}}}
  planner:
    type: agent
    settings:
      description: Plan one leg.
      parameters: &task {type: object, required: [task], properties: {task: {type: string}}}
      model: m/planner
      prompt: "{{ args.task }}"
  booker:
    type: agent
    settings:
      description: Book a seat.
      parameters: *task
      model: m/booker
      prompt: "{{ args.task }}"
      budget: {tokens: 500}
      guards: [{at: before_model, pattern: first class}]
  book: {type: http, settings: {description: Book it., method: POST, url: "https://rail.example/seats"}}
edges:
  - {from: in, to: chief}
  - {from: planner, to: chief.tools}
  - {from: booker, to: planner.tools}
  - {from: book, to: booker.tools}
