version: 1
name: discovery
description: An agent that searches for its tools, however few they are.
nodes:
  in: {type: input}
  guide:
    type: agent
    settings:
      model: m/x
      prompt: Shall I take a coat?
      discovery_first: true
      judge: {criteria: [{name: full, description: Is a sentence., rule: len(candidate.text) > 5}]}
  날씨: {type: http, settings: {description: 도시의 날씨를 조회합니다., url: "https://city.example/weather"}}
  trains: {type: http, settings: {description: List the next departures., url: "https://city.example/trains"}}
  finish: {type: http, settings: {description: Close the request., terminal: true, url: "https://city.example/done"}}
edges:
  - {from: in, to: guide}
  - {from: 날씨, to: guide.tools}
  - {from: trains, to: guide.tools}
  - {from: finish, to: guide.tools}
