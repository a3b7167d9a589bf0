package importer

import "github.com/flatiron/flatiron/parse/scan"

// WithoutFastPath makes a model read every field by the general rules.
func WithoutFastPath(of scan.Model) scan.Model {
	m := of.(*model)
	m.plain = nil
	return m
}
