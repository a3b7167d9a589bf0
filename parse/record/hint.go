package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Option is something that a caller can set. Its value is its name in this library.
type Option string

// The options that a [Hint] can point to.
const (
	OptDelimiter       Option = "Delimiter"
	OptQuote           Option = "Quote"
	OptEscape          Option = "Escape"
	OptNewline         Option = "Newline"
	OptEncoding        Option = "Encoding"
	OptHeader          Option = "Header"
	OptFields          Option = "Fields"
	OptSkip            Option = "Skip"
	OptSkipLast        Option = "SkipLast"
	OptTrailer         Option = "Trailer"
	OptMinRecords      Option = "MinRecords"
	OptSkipEmpty       Option = "SkipEmpty"
	OptTrim            Option = "Trim"
	OptNull            Option = "Null"
	OptRagged          Option = "Ragged"
	OptWidths          Option = "Widths"
	OptComment         Option = "Comment"
	OptContract        Option = "Contract"
	OptSchema          Option = "Schema"
	OptRoot            Option = "Root"
	OptTag             Option = "Tag"
	OptManager         Option = "Manager"
	OptRetainNulls     Option = "RetainNulls"
	OptAs              Option = "As"
	OptAgainstAs       Option = "AgainstAs"
	OptAgainstEncoding Option = "AgainstEncoding"
	OptAll             Option = "All"
	OptEnvelope        Option = "Envelope"
	OptTable           Option = "Table"
	OptLineNumbers     Option = "LineNumbers"
	OptSplit           Option = "Split"
	OptMaxRecord       Option = "MaxRecord"
	OptRepair          Option = "Repair"
	OptPad             Option = "Pad"
	OptUnwrap          Option = "Unwrap"
	OptFind            Option = "Find"
	OptReplace         Option = "Replace"
	OptRejects         Option = "Rejects"
	OptMaxRejects      Option = "MaxRejects"
	OptTo              Option = "To"
	OptToDelimiter     Option = "ToDelimiter"
	OptToQuote         Option = "ToQuote"
	OptToEscape        Option = "ToEscape"
	OptToQuoteToken    Option = "ToQuoteToken"
	OptToNewline       Option = "ToNewline"
	OptToNull          Option = "ToNull"
	OptToEncoding      Option = "ToEncoding"
	OptToWidths        Option = "ToWidths"
	OptOutDir          Option = "OutDir"
	OptLoadTable       Option = "LoadTable"
	OptLoadScript      Option = "LoadScript"
	OptLineBreaks      Option = "LineBreaks"
)

// A Setting is an option, with a value if the hint has one to offer.
type Setting struct {
	Option Option
	// Value is spelled as people type it, as in "dquote" or "2". An option that is on or off has "false" for off.
	Value string
}

// To returns the option with a value.
func (o Option) To(value string) Setting { return Setting{o, value} }

func (s Setting) String() string {
	return strings.TrimSuffix(string(s.Option)+"="+s.Value, "=")
}

// A Hint is a sentence that says what to try. The options in it are data, so
// that a program can act on them or give them its own names.
type Hint struct {
	format string
	args   []any
}

// Hintf makes a hint as [fmt.Sprintf] makes a string. Each [Option] or [Setting] takes the verb %v.
func Hintf(format string, args ...any) Hint {
	for i, arg := range args {
		if option, ok := arg.(Option); ok {
			args[i] = Setting{Option: option}
		}
	}
	return Hint{format, args}
}

// Hints is [Hintf] for a [Fault] that has one hint.
func Hints(format string, args ...any) []Hint { return []Hint{Hintf(format, args...)} }

// Settings returns the options that the hint names, in order.
func (h Hint) Settings() (settings []Setting) {
	for _, arg := range h.args {
		if setting, ok := arg.(Setting); ok {
			settings = append(settings, setting)
		}
	}
	return settings
}

// Text returns the sentence, with each option as name spells it.
func (h Hint) Text(name func(Setting) string) string {
	args := slices.Clone(h.args)
	for i, arg := range args {
		if setting, ok := arg.(Setting); ok {
			args[i] = name(setting)
		}
	}
	return fmt.Sprintf(h.format, args...)
}

func (h Hint) String() string { return h.Text(Setting.String) }

// Without returns the hint less each alternative that offers only settings which
// are already given, and whether any is left. Alternatives are joined by ", or ".
func (h Hint) Without(given func(Setting) bool) (rest Hint, ok bool) {
	const or = ", or "
	var kept []string
	args := h.args
	for format := range strings.SplitSeq(h.format, or) {
		verbs := min(strings.Count(format, "%")-2*strings.Count(format, "%%"), len(args))
		offered := Hint{format, args[:verbs]}.Settings()
		if len(offered) == 0 || strings.Contains(format, "leave out %v") || slices.ContainsFunc(offered, func(s Setting) bool { return !given(s) }) {
			kept, rest.args = append(kept, format), append(rest.args, args[:verbs]...)
		}
		args = args[verbs:]
	}
	rest.format = strings.Join(kept, or)
	return rest, len(kept) > 0
}

// hinted is an error with no place in the data, and with hints.
type hinted struct {
	error
	hints []Hint
}

func (h hinted) Unwrap() error { return h.error }

// WithHint adds a hint to an error that is not an [*Error].
func WithHint(err error, format string, args ...any) error {
	return hinted{err, append(HintsOf(err), Hintf(format, args...))}
}

// HintsOf returns what an error suggests.
func HintsOf(err error) []Hint {
	if with, ok := errors.AsType[hinted](err); ok {
		return slices.Clip(with.hints)
	}
	if placed, ok := errors.AsType[*Error](err); ok {
		return slices.Clip(placed.Hints)
	}
	return nil
}
