version: 1
name: recover
description: A judged agent that may not rewrite, so that a retry or a tool round counted as a rewrite would end it.
nodes:
  in: {type: input}
  clerk:
    type: agent
    settings:
      model: m/x
      prompt: Is it in?
      max_retries: 0
      max_iterations: 4
      judge: {criteria: [{name: true_to_the_shelf}]}
  shelf: {type: http, settings: {description: Look a book up., url: "https://library.example/books"}}
edges:
  - {from: in, to: clerk}
  - {from: shelf, to: clerk.tools}
