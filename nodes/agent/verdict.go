package agent

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

type judge struct {
	Criteria    []criterion     `json:"criteria" required:"true" help:"What a candidate is scored on."`
	Threshold   float64         `json:"threshold" default:"0.7" min:"0" max:"1" help:"The weighted mean that a candidate must reach."`
	Model       nodes.ModelName `json:"model" kind:"model" use:"rare" unset:"the agent's" help:"The judge's model."`
	Attachments bool            `json:"attachments" use:"rare" default:"true" title:"Show it the attachments" help:"Turn it off if no criterion needs the agent's attachments, or if the judge's model reads no images."`
}

type criterion struct {
	Name        string     `json:"name" required:"true" help:"A short name, such as grounded."`
	Description string     `json:"description" unset:"its name" help:"What a good answer does. For a rule, this is the reason that the model reads."`
	Weight      float64    `json:"weight" default:"1" min:"0" max:"1000000" use:"rare" help:"Its share of the mean."`
	Required    bool       `json:"required" default:"false" use:"rare" help:"A score under the threshold fails the candidate, whatever the mean."`
	Rule        graph.Expr `json:"rule" sees:"candidate" use:"rare" unset:"the model decides" help:"Decides it in code, with no model call: an expression over candidate.text and candidate.data that gives true, false or 0 to 1."`
}

func (j *judge) addTo(shape *graph.Shape) {
	j.Model.AddTo(shape, "judge.model")
	names, weight := map[string]bool{}, 0.0
	shape.Bars = append(shape.Bars, graph.Bar{Name: "the judge's threshold", Level: j.Threshold})
	for i, c := range j.Criteria {
		shape.Bars = append(shape.Bars, graph.Bar{Name: "the criterion " + c.Name, Terms: fmt.Sprint(c.Description, c.Rule), Level: c.Weight})
		if c.Required {
			shape.Bars = append(shape.Bars, graph.Bar{Name: "required on the criterion " + c.Name})
		}
		if c.Name != "" && names[c.Name] {
			shape.Invalid(fmt.Sprintf("judge.criteria[%d].name", i), "two criteria are named %.80q", c.Name)
		}
		names[c.Name], weight = true, weight+c.Weight
	}
	if weight == 0 {
		shape.Invalid("judge.criteria", "a judge needs at least one criterion with a weight above 0")
	}
}

// A mark is one criterion's score.
type mark struct {
	Name   string  `json:"name"`
	Score  float64 `json:"score"`
	Reason string  `json:"reason"`
}

type verdict struct {
	Score     float64 `json:"score"`
	Threshold float64 `json:"threshold"`
	Passed    bool    `json:"passed"`
	Criteria  []mark  `json:"criteria"`
}

// weigh makes the verdict from a mark for each criterion, by name.
func (j *judge) weigh(marks map[string]mark) *verdict {
	v := &verdict{Threshold: j.Threshold, Passed: true}
	var sum, weight float64
	for _, c := range j.Criteria {
		m := marks[c.Name]
		v.Criteria = append(v.Criteria, m)
		sum, weight = sum+m.Score*c.Weight, weight+c.Weight
		v.Passed = v.Passed && (!c.Required || m.Score >= j.Threshold)
	}
	// Unrounded, three scores of 0.7 would average just under 0.7.
	v.Score = math.Round(sum/weight*1e9) / 1e9
	v.Passed = v.Passed && v.Score >= j.Threshold
	return v
}

// unmet lists each criterion under the threshold, with its reason.
func (v *verdict) unmet() (lines []string) {
	for _, m := range v.Criteria {
		if m.Score < v.Threshold {
			lines = append(lines, m.Name+": "+m.Reason)
		}
	}
	return lines
}

// explained reports whether the judge gave a reason for any unmet criterion.
func (v *verdict) explained() bool {
	return slices.ContainsFunc(v.Criteria, func(m mark) bool { return m.Score < v.Threshold && strings.TrimSpace(m.Reason) != "" })
}
