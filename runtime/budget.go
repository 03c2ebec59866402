package runtime

import (
	"tenon/nodes"
	"tenon/nodes/model"
)

// A charge is what one attempt at a model call used.
type charge struct {
	node, step string
	// usage is nil if it was not reported. A budget then counts the estimate, since unknown is not free.
	usage, estimate *model.Usage
	carried         bool
}

// usageUnder sums the calls within an address.
func (s *state) usageUnder(address string, estimating bool) *model.Usage {
	sum := model.NoUsage()
	for _, c := range s.charges {
		if !under(c.step, address) {
			continue
		}
		if estimating && c.usage == nil {
			sum = sum.Plus(c.estimate)
		} else {
			sum = sum.Plus(c.usage)
		}
	}
	return sum
}

func (s *step) Limit(budget nodes.Budget) { s.budget = budget }

func (s *step) Usage() (usage *model.Usage) {
	s.x.journal.read(func(st *state) { usage = st.usageUnder(s.address, false) })
	return usage
}

// checkBudgets comes before each attempt, for this node and for every node that called it.
func (s *step) checkBudgets(name nodes.ModelName, price *model.Price) error {
	for holder := s; holder != nil; holder = holder.caller {
		budget := holder.budget
		if budget == (nodes.Budget{}) {
			continue
		}
		var used *model.Usage
		s.x.journal.read(func(st *state) { used = st.usageUnder(holder.address, true) })
		switch tokens := used.InputTokens + used.OutputTokens; {
		case budget.Tokens > 0 && tokens >= budget.Tokens:
			return nodes.Errorf(nodes.BudgetExceeded, "%s has used %d tokens, and its budget is %d", holder.node.ID, tokens, budget.Tokens)
		case budget.USD == 0:
		case price == nil || used.USD == nil:
			return nodes.Errorf(nodes.UnknownPrice, "%s has a budget in dollars, and the price of %s is not known; give its connection a price, or set budget.tokens", holder.node.ID, name)
		case *used.USD >= budget.USD:
			return nodes.Errorf(nodes.BudgetExceeded, "%s has spent $%g, and its budget is $%g", holder.node.ID, *used.USD, budget.USD)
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
