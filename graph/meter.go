package graph

import (
	"fmt"
	"reflect"
)

// The limits on rendering one setting. They count work, not time, so that a replay fails or passes as its run did.
const (
	maxSteps = 100_000_000
	// maxMade counts all the data that is made, kept or not.
	maxMade = 256 << 20
	// maxBuilt is the library's own count: the items of ranges and lists, and the bytes that text grows by.
	maxBuilt = 16 << 20

	maxExprLength = 100_000
)

// What data costs. A step is about as long as comparing two numbers.
const (
	bytesPerStep = 16
	valueBytes   = 16
	objectBytes  = 256
)

var (
	errTooSlow = fmt.Errorf("it takes more than %d million steps; do less in one expression, or use for_each or code", maxSteps/1_000_000)
	errTooMuch = fmt.Errorf("it makes more than %d MiB of data; keep less, and build long text with join", maxMade>>20)
)

// A meter counts what the expressions of one setting have used.
type meter struct{ steps, bytes int }

// metered returns an Env that has a meter.
func (e Env) metered() Env {
	if e.meter == nil {
		e.meter = new(meter)
	}
	return e
}

func (m *meter) spend(steps, bytes int) error {
	switch m.steps, m.bytes = m.steps+steps, m.bytes+bytes; {
	case m.bytes > maxMade:
		return errTooMuch
	case m.steps > maxSteps:
		return errTooSlow
	}
	return nil
}

// A charge spends what one use of a value costs.
type charge func(m *meter, value any) error

// scanned is for a use that reads text to its end, and anything else at once.
func scanned(m *meter, value any) error {
	text, _ := value.(string)
	return m.spend(len(text)/bytesPerStep, 0)
}

// made is for a result that is new, though its items are not.
func made(m *meter, value any) error {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		return m.spend(v.Len()/bytesPerStep, v.Len())
	case reflect.Slice:
		return m.spend(v.Len(), v.Len()*valueBytes)
	case reflect.Map:
		return m.spend(v.Len(), objectBytes+2*v.Len()*valueBytes)
	}
	return nil
}

// walked is for a use that reads all of a value.
func walked(m *meter, value any) error { return m.walk(value, 0, maxDataDepth) }

// copied is for a use that makes all of a value again.
func copied(m *meter, value any) error { return m.walk(value, 1, maxDataDepth) }

// searched is for what stands after in: a list is walked, and an object is not.
func searched(m *meter, value any) error {
	if reflect.ValueOf(value).Kind() == reflect.Map {
		return nil
	}
	return walked(m, value)
}

// walk counts a part each time that it is met. A list that holds one list twice, sixty times over, is small until it is walked.
func (m *meter) walk(value any, copies, depth int) (err error) {
	switch value := value.(type) {
	case nil, bool, int, float64:
		return m.spend(1, copies*valueBytes)
	case string:
		return m.spend(1+len(value)/bytesPerStep, copies*(valueBytes+len(value)))
	case raw:
		return m.walk(value.value, copies, depth)
	}
	if depth == 0 {
		return errTooDeep
	}
	err = m.spend(1, copies*valueBytes)
	if items, ok := value.([]any); ok {
		for i := 0; i < len(items) && err == nil; i++ {
			err = m.walk(items[i], copies, depth-1)
		}
		return err
	}
	if fields, ok := value.(map[string]any); ok {
		for key, field := range fields {
			if err == nil {
				err = m.spend(4+len(key)/bytesPerStep, copies*(valueBytes+len(key)))
			}
			if err == nil {
				err = m.walk(field, copies, depth-1)
			}
		}
		return err
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		for _, part := range v.Seq2() {
			if err == nil {
				err = m.walk(part.Interface(), copies, depth-1)
			}
		}
	}
	return err
}
