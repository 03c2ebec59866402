version: 1
name: context
description: An agent that reads more than a small context holds.
nodes:
  in: {type: input}
  reader: {type: agent, settings: {model: m/x, prompt: Read the book.}}
  page: {type: http, settings: {description: Read the next page., url: "https://book.example"}}
edges:
  - {from: in, to: reader}
  - {from: page, to: reader.tools}
