package graph

// Is reports whether the value is exactly one expression, which reads as this one when spelled uniformly.
func (v Value) Is(expression string) bool {
	e, ok := v.template.only()
	return ok && e.canonical == expression
}
