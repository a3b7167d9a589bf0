package normalize_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// largeFile has one of the odd lines after about every rarely-th record.
func largeFile(random *rand.Rand, rarely int, odd ...string) []byte {
	text := []byte("id,note,qty,more\r\n")
	for id := 0; len(text) < 3<<20; id++ {
		note := oneOf(random, "plain words that fill the line more or less"[:random.IntN(30)], "x", `"a, b"`, "\"one\nthen ~, two,\n\"\"three\"\"\"")
		text = fmt.Appendf(text, "%d,%s,%d,%s\r\n", id, note, id%7, strings.Repeat("z", random.IntN(60)))
		if id > 5000 && random.IntN(rarely) == 0 {
			text = append(text, oneOf(random, odd...)...)
		}
	}
	return text
}

func TestSeveralCoresGiveWhatOneGives(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random := rand.New(rand.NewPCG(6, 6))
	damage := []string{"1,5\" nail,2,z\r\n", "\r\n", "fragment\r\n", "1,\"open,2,z\r\n", "1,a,b,c,d,e\r\n", "1,\"a|~|b\",2,z\r\n", "#note\r\n", ",,,\r\n", "1,\x01,2,z\r\n"}
	for name, c := range map[string]struct {
		text    []byte
		options parse.Options
		rejects bool
	}{
		"sound":         {text: largeFile(random, 1<<30)},
		"first refusal": {text: largeFile(random, 20_000, "1,a,b,c,d,e\r\n")},
		"rare damage":   {text: largeFile(random, 4000, damage...), options: parse.Options{Comments: []string{"#"}, SkipLast: 2}, rejects: true},
		"much damage":   {text: largeFile(random, 100, damage...), rejects: true},
		"late escapes":  {text: bytes.ReplaceAll(largeFile(random, 20_000, `1,"a \"b\" c",2,z`+"\r\n"), []byte(`""`), nil)},
		"BOM":           {text: append([]byte("\uFEFF"), largeFile(random, 1<<30)...)},
	} {
		for format, write := range map[string]func(io.Writer, *parse.Reader) error{
			"swap": func(w io.Writer, r *parse.Reader) error {
				return normalize.Write(t.Context(), w, r, dialect.Target{Settings: dialect.Settings{Quote: new("|~|")}})
			},
			"XML": func(w io.Writer, r *parse.Reader) error {
				return parse.WriteXML(t.Context(), w, r, r.Names(), parse.XMLOptions{})
			},
		} {
			sameOnSeveralCores(t, name+", "+format, c.text, c.options, c.rejects, write)
		}
	}
}

// sameOnSeveralCores compares the output, events, rejects and error with those on one core.
func sameOnSeveralCores(t *testing.T, name string, text []byte, options parse.Options, rejects bool, write func(io.Writer, *parse.Reader) error) {
	t.Helper()
	var outputs, logs [2]bytes.Buffer
	for i := range outputs {
		options, log := normalize.Repairs{}.Apply(options), &logs[i]
		options.OneCore = i == 0
		options.Notice = func(n parse.Notice) error {
			fmt.Fprintf(log, "%d %s %s %s\n", n.Line, n.Action, n.What, n.Text)
			return nil
		}
		if rejects {
			options.Reject = func(original []byte, err *record.Error) error {
				fmt.Fprintf(log, "%v at %d %s %v %v\n", err, err.Offset, original, err.Readings, err.Hints)
				return nil
			}
		}
		r := open(t, text, options)
		if err := write(&outputs[i], r); err != nil {
			fmt.Fprintln(log, err)
		} else {
			fmt.Fprintln(log, r.Counts())
		}
	}
	if !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) || logs[0].String() != logs[1].String() || outputs[0].Len() < 200_000 {
		t.Errorf("%s: one core wrote %d bytes and logged %.300s\nthree wrote %d and logged %.300s",
			name, outputs[0].Len(), &logs[0], outputs[1].Len(), &logs[1])
	}
}
