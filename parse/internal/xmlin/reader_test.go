package xmlin

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// outline reads a document in which the elements named v hold values.
func outline(t *testing.T, source io.Reader) string {
	var out strings.Builder
	r := NewReader(t.Context(), source, 1<<20)
	var element func()
	element = func() {
		fmt.Fprintf(&out, "(%s", Local(r.Name))
		for _, a := range r.Attributes {
			fmt.Fprintf(&out, " %s=%q", Local(a.Name), a.Value)
		}
		if string(r.Name) == "v" {
			fmt.Fprintf(&out, " %q", r.Content())
		} else {
			for r.Child() {
				element()
			}
		}
		out.WriteString(")")
	}
	if r.Child() {
		element()
	}
	if err := r.Finish(); err != nil {
		return "error " + err.Error()
	}
	return out.String()
}

var documents = map[string]string{
	"<?xml version='1.0'?>\n<!-- c --><r a = '>' b=\"&lt;&#x41;\"> <v/><v>1</v ></r>\n": `(r a=">" b="<A"(v "")(v "1"))`,
	"<v>a\r\nb\r&#13;<![CDATA[<&>]]><!-- c -->&amp;é</v>":                               `(v "a\nb\n\r<&>&é")`,
	"<?xml version='1.0' encoding='ISO-8859-1'?><v>\xe9</v>":                            `(v "é")`,
	"\xff\xfe<\x00v\x00/\x00>\x00":                                                      `(v "")`,

	"":                                 "error 1:1: the XML ends too soon",
	"a,b\n":                            "error 1:1: this is not XML: text stands outside the root element",
	"<r>\n<s></r>":                     "error 2:4: expected </s>",
	"<r/><r/>":                         "error 1:5: a second root element begins here",
	"<r a=1/>":                         `error 1:4: an attribute should read name="value"`,
	"<r a='1'b='2'/>":                  "error 1:9: the tag is malformed",
	"<r><v>1":                          "error 1:8: the XML ends inside v",
	"<v>a & b</v>":                     "error 1:6: this & begins no known reference: write it as &amp;",
	"<v>\xe9</v>":                      "error 1:4: byte 0xE9 is not valid UTF-8",
	"<!DOCTYPE r [<!ENTITY e 'x'>]>":   "error 1:1: document type declarations are not read",
	strings.Repeat("<r>", maxDepth+10): "error 1:769: elements are nested more than 256 deep",
}

func TestReader(t *testing.T) {
	for text, want := range documents {
		if got := outline(t, strings.NewReader(text)); got != want {
			t.Errorf("%.80q gives %s, want %s", text, got, want)
		}
	}
}

func TestTokensAcrossReads(t *testing.T) {
	const piece = "<s a='&lt;é' b=\"2\"/> <v>x&amp;<![CDATA[y]]></v><!-- c --><v>z</v>"
	want := "(r" + strings.Repeat(`(s a="<é" b="2")(v "x&y")(v "z")`, 50) + ")"
	if got := outline(t, iotest.OneByteReader(strings.NewReader("<r>"+strings.Repeat(piece, 50)+"</r>"))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestShortcutsReadWhatDecodingReads(t *testing.T) {
	pieces := []string{"a", "é上", " ", "\n", ">", "long enough to pass the limit of a value", "\r\n", "&amp;", "<!---->", "\uFFFD", "\uFFFE", "\x01", "\xC3", "</w>"}
	tags := [][2]string{{"<v>", "</v>"}, {"\n <v>", "</v>"}, {"<v >", "</v >"}, {"<vv>", "</vv>"}, {"<v/>", ""}, {"<v>", "</vv>"}}
	read := func(text string, shortcuts bool) (values []string) {
		r := NewReader(t.Context(), strings.NewReader(text), 64)
		if r.Child(); !shortcuts {
			r.legalEnd = 0
		}
		for {
			value, ok := r.PlainChild("v")
			if !ok && !r.Child() {
				return append(values, fmt.Sprint(r.Finish()))
			} else if !ok {
				value = r.Content()
			}
			values = append(values, fmt.Sprint(r.Line(), string(value)))
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		text, kinds := "<r>", 1+random.IntN(len(pieces))
		for range 4 {
			tag := tags[random.IntN(1+random.IntN(len(tags)))]
			text += tag[0]
			for i := random.IntN(4); i > 0 && tag[1] != ""; i-- {
				text += pieces[random.IntN(kinds)]
			}
			text += tag[1]
		}
		text += "</r>          "
		if got, want := read(text, true), read(text, false); !slices.Equal(got, want) {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
	}
}

// FuzzReader holds this reader to encoding/xml, where both take a document.
func FuzzReader(f *testing.F) {
	for text := range documents {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := outline(t, bytes.NewReader(text))
		var want, value strings.Builder
		for d := xml.NewDecoder(bytes.NewReader(text)); !strings.HasPrefix(got, "error") && !bytes.ContainsRune(text, ':'); {
			token, err := d.Token()
			if errors.Is(err, io.EOF) && got != want.String() {
				t.Fatalf("got %s, want %s", got, &want)
			} else if err != nil {
				return
			}
			switch token := token.(type) {
			case xml.StartElement:
				value.Reset()
				want.WriteString("(" + token.Name.Local)
				for _, a := range token.Attr {
					fmt.Fprintf(&want, " %s=%q", a.Name.Local, a.Value)
				}
			case xml.CharData:
				value.Write(token)
			case xml.EndElement:
				if token.Name.Local == "v" {
					fmt.Fprintf(&want, " %q", value.String())
				}
				want.WriteString(")")
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := "<table>" + strings.Repeat("\n  <row><name>copper valve</name><count>12</count></row>", 20_000) + "</table>"
	b.Run("xmlin", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			r := NewReader(b.Context(), strings.NewReader(text), 1<<20)
			for r.Child(); r.Child(); {
				for r.Child() {
					r.Content()
				}
			}
		}
	})
	b.Run("encoding/xml", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			d := xml.NewDecoder(strings.NewReader(text))
			for err := error(nil); err == nil; {
				_, err = d.RawToken()
			}
		}
	})
}
