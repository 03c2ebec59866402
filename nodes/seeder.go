package nodes

// Seeder is a Step whose random numbers may have to repeat.
type Seeder interface {
	// Seed is the same each time that a fixture's case comes to this step. It is "" in any other run.
	Seed() string
}
