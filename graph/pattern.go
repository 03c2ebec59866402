package graph

import "regexp"

// Pattern is a setting that holds a regular expression, in RE2's syntax. It is nil if unset.
type Pattern struct {
	*regexp.Regexp
}

func (*Pattern) form() Form { return Form{Type: "string", Kind: "pattern"} }

func (p *Pattern) decode(d *decoder, t *Tree) {
	source, ok := d.text(t)
	if !ok {
		return
	}
	var err error
	if p.Regexp, err = regexp.Compile(source); err != nil {
		d.invalid(t, "is not a regular expression: %v", err)
	}
}
