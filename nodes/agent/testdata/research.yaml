version: 1
name: research
description: An agent that finds its tools, and whose accepted answer is published.
nodes:
  in: {type: input}
  scout:
    type: agent
    settings:
      model: m/x
      prompt: Which stations are next to Mill Lane?
      discovery_first: true
      judge: {criteria: [{name: complete, description: Names every neighbour.}]}
  find_station: {type: http, settings: {description: Find a station by name., url: "https://rail.example/stations"}}
  neighbours: {type: http, settings: {description: List what is next to a station., url: "https://rail.example/neighbours"}}
  fares: {type: http, settings: {description: Price a ticket., url: "https://rail.example/fares"}}
  publish: {type: output.webhook, settings: {url: "https://board.example", body: {text: "{{ nodes.scout.text }}"}}}
edges:
  - {from: in, to: scout}
  - {from: find_station, to: scout.tools}
  - {from: neighbours, to: scout.tools}
  - {from: fares, to: scout.tools}
  - {from: scout, to: publish}
