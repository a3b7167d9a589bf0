package importer

// WithoutSkimming returns a model that leaves every field to the slow path.
func (m Model) WithoutSkimming() *Model {
	m.skimmer.usable = false
	return &m
}
