package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// wholeAnswers are the finish reasons of a model that ended by itself. OpenAI says "stop", and other servers the rest.
var wholeAnswers = []string{"", "stop", "eos", "eos_token", "end", "end_turn"}

func (e Endpoint) answerIn(body []byte) (string, error) {
	var completion gjson.Result
	if gjson.ValidBytes(body) {
		completion = gjson.ParseBytes(body)
	}
	choice := completion.Get("choices.0")
	reason, declined := choice.Get("finish_reason").String(), choice.Get("message.refusal").String()
	switch failure := completion.Get("error").String(); {
	case failure != "": // a gateway that has already sent its status
		return "", fmt.Errorf("the endpoint refused: %s", e.quote(failure))
	case !choice.Get("message").IsObject():
		return "", errors.New("the endpoint's answer is not a chat completion; check its URL in the settings")
	case declined != "":
		return "", fmt.Errorf("the model declined to answer: %s", e.quote(declined))
	case !slices.Contains(wholeAnswers, reason):
		return "", fmt.Errorf("the model's answer was cut off (%.40q)", reason)
	}
	return withoutThoughts(textOf(choice.Get("message.content"))), nil
}

// textOf reads a message's content, which some servers give as a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

// withoutThoughts drops the reasoning with which some models begin, so that a draft in it is not taken for the answer.
func withoutThoughts(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return text
	}
	_, answer, _ := strings.Cut(text, "</think>")
	return strings.TrimSpace(answer)
}
