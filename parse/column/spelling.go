package column

import (
	"cmp"
	"slices"
)

// A spelling is how a file writes the values of a [Field].
type spelling struct {
	missing []string
	// read returns the canonical form of a value. That is the value itself, or is built in scratch.
	read func(scratch, value []byte) (canonical []byte, ok bool)
	// problem completes "the value ...", for one that cannot be read.
	problem string
	pattern *wholePattern
	shortcuts
}

func newSpelling(f *Field, missing []string) (s *spelling, fault *ContractError) {
	s = &spelling{missing: missing, problem: "is not a valid " + f.Type.SchemaName()}
	if missing == nil {
		s.missing = []string{""}
	}
	switch {
	case f.Type.Numeric():
		s.read, fault = numberReader(f)
	case f.Type.Temporal():
		if fault = s.readDates(f); f.Format != "" {
			s.problem += " in the format " + f.Format
		}
	case f.Type == Boolean:
		s.read, fault = booleanReader(f)
	default:
		valid, known := stringFormats[f.Format]
		if !known {
			return nil, faultAt("format", "%q is not supported: a string's format is default, email, uri, uuid or binary", f.Format)
		}
		s.problem = "is not a valid " + cmp.Or(f.Format, "string")
		s.read = func(_, value []byte) ([]byte, bool) { return value, valid == nil || valid(value) }
	}
	return s, fault
}

var usualTrue, usualFalse = []string{"true", "True", "TRUE", "1"}, []string{"false", "False", "FALSE", "0"}

// BooleanWords returns the field's spellings of true and of false, which are the standard's unless it has its own.
func (f *Field) BooleanWords() (trueWords, falseWords []string) {
	trueWords, falseWords = f.TrueValues, f.FalseValues
	if trueWords == nil {
		trueWords = usualTrue
	}
	if falseWords == nil {
		falseWords = usualFalse
	}
	return slices.Clone(trueWords), slices.Clone(falseWords)
}

func booleanReader(f *Field) (func(_, value []byte) ([]byte, bool), *ContractError) {
	trueWords, falseWords := f.BooleanWords()
	if i := slices.IndexFunc(falseWords, func(word string) bool { return slices.Contains(trueWords, word) }); i >= 0 {
		return nil, faultAt("falseValues", "%q is both true and false", falseWords[i])
	}
	yes, no := []byte("true"), []byte("false")
	return func(_, value []byte) ([]byte, bool) {
		if containsWord(trueWords, value) {
			return yes, true
		}
		return no, containsWord(falseWords, value)
	}, nil
}

func containsWord(words []string, value []byte) bool {
	for _, word := range words {
		if string(value) == word {
			return true
		}
	}
	return false
}
