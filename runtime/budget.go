package runtime

import (
	"cmp"

	"tenon/nodes"
	"tenon/nodes/model"
)

// charge counts what one attempt at a model call used, for all that it is a part of.
func (s *state) charge(e Event, c cost) {
	for address := range around(e.Step) {
		if p := s.unfinished[address]; p != nil {
			p.usage, p.estimated = p.usage.Plus(c.Usage), p.estimated.Plus(cmp.Or(c.Usage, c.Estimate))
		}
	}
	if !s.carrying() {
		s.addUsage(e.Node, c.Usage)
	}
}

func (s *state) addUsage(path string, usage *model.Usage) {
	sum, charged := s.usage[path]
	if !charged {
		sum = model.NoUsage()
	}
	s.usage[path] = sum.Plus(usage)
}

func (s *step) Limit(budget nodes.Budget) { s.budget = budget }

func (s *step) Usage() (usage *model.Usage) {
	s.x.journal.read(func(st *state) { usage = st.unfinished[s.address].usage })
	return usage
}

// checkBudgets comes before each attempt, for this node and for every node that called it.
func (s *step) checkBudgets(name nodes.ModelName, price *model.Price) error {
	for holder := s; holder != nil; holder = holder.above() {
		budget := holder.budget
		if budget == (nodes.Budget{}) {
			continue
		}
		var used *model.Usage
		s.x.journal.read(func(st *state) { used = st.unfinished[holder.address].estimated })
		switch tokens := used.InputTokens + used.OutputTokens; {
		case budget.Tokens > 0 && tokens >= budget.Tokens:
			return nodes.Errorf(nodes.BudgetExceeded, "%s has used %d tokens, and its budget is %d", holder.path, tokens, budget.Tokens)
		case budget.USD == 0:
		case price == nil || used.USD == nil:
			return nodes.Errorf(nodes.UnknownPrice, "%s has a budget in dollars, and the price of %s is not known; give its connection a price, or set budget.tokens", holder.path, name)
		case *used.USD >= budget.USD:
			return nodes.Errorf(nodes.BudgetExceeded, "%s has spent $%g, and its budget is $%g", holder.path, *used.USD, budget.USD)
		}
	}
	return nil
}

// priced adds the cost, unless the provider has stated it.
func priced(usage *model.Usage, price *model.Price) *model.Usage {
	if usage == nil || usage.USD != nil || price == nil {
		return usage
	}
	with := *usage
	with.USD = new(price.Cost(with))
	return &with
}

func estimate(request model.Request, response model.Response) *model.Usage {
	written := nodes.MessageSize(model.Message{Text: response.Text + response.Reasoning, Calls: response.Calls})
	return &model.Usage{InputTokens: nodes.Tokens(nodes.RequestSize(request)), OutputTokens: nodes.Tokens(written)}
}
