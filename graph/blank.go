package graph

// Blank describes a node that has just been added, and has no settings yet.
type Blank struct {
	Outline Outline `json:"outline"`
	InBody  bool    `json:"in_body" doc:"It may stand in a body."`
}

// BlankOf takes a type's empty settings.
func BlankOf(settings Settings) Blank {
	Decode(newObject(0), settings)
	n := Node{Shape: settings.Shape()}
	return Blank{Outline: n.outline(), InBody: !n.Shape.Entry && !n.Shape.Response}
}
