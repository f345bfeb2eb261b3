// No test, and no process that a test starts, can find a real account or a real key.
for (const name of Object.keys(process.env)) {
  if (/^(AWS|OPENAI|ANTHROPIC|AZURE|OLLAMA|CONSORT)_|^(https?|no)_proxy$/i.test(name)) delete process.env[name];
}

Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: "testing",
  AWS_SECRET_ACCESS_KEY: "testing",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  npm_config_offline: "true",
});
