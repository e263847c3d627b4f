// Has AI SDK 4 hold the chat of record.py. In an empty folder, run `npm install ai@4 zod@3 msw`,
// copy this file there, and run `node record.mjs FILES`, where FILES is the folder to write to.
import { writeFileSync } from "node:fs";
import { appendResponseMessages, generateText, tool } from "ai";
import { MockLanguageModelV1 } from "ai/test";
import { z } from "zod";

const call = (toolCallId, toolName, number) => ({
  toolCallType: "function",
  toolCallId,
  toolName,
  args: JSON.stringify({ number }),
});
const replies = [
  {
    reasoning: "Two orders.",
    text: "I will look.",
    toolCalls: [call("c1", "find_order", "A-1"), call("c2", "find_order", "B-2")],
  },
  { toolCalls: [call("c3", "refund", "A-1")] },
];
const model = new MockLanguageModelV1({
  doGenerate: async () => ({
    rawCall: { rawPrompt: null, rawSettings: {} },
    finishReason: "tool-calls",
    usage: { promptTokens: 1, completionTokens: 1 },
    ...replies.shift(),
  }),
});
const parameters = z.object({ number: z.string() });
// In this version an exception ends the run, so a tool returns its failure.
const execute = async ({ number }) =>
  number === "A-1"
    ? { number, item: "Thé, 'loose'", paid: true, note: null }
    : "There is no order B-2.";
const messages = [{ id: "u", role: "user", content: "Where are A-1 and B-2?" }];
const tools = { find_order: tool({ parameters, execute }), refund: tool({ parameters }) };
const { response } = await generateText({ model, messages, tools, maxSteps: 3 });

const save = (name, value) => writeFileSync(`${process.argv[2]}/${name}`, `${JSON.stringify(value)}\n`);
save("ai-sdk-4.core.json", [...messages, ...response.messages]);
save("ai-sdk-4.ui.json", appendResponseMessages({ messages, responseMessages: response.messages }));
