package importer

import (
	"github.com/flatiron/flatiron/parse/scan"
)

// An effect is what an importer does to a value. The zero effect loads it as it is meant.
type effect struct {
	outcome scan.Outcome
	// reason completes "the value ...".
	reason string
	// loaded is what a value is silently changed to.
	loaded string
}

var unchanged effect

// changes is f != unchanged, without comparing text.
func (f effect) changes() bool { return f.outcome != unchanged.outcome }

func fails(reason string) effect { return effect{outcome: scan.Failed, reason: reason} }

func unknown(reason string) effect { return effect{outcome: scan.Unknown, reason: reason} }

func becomes(loaded, reason string) effect { return effect{scan.Loaded, reason, loaded} }
