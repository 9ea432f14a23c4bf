// The Helm chart as Helm renders it, and its containers' commands as plain processes.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { parse, parseAllDocuments } from "yaml";
import { ROOT, run, start, until, WORK } from "./processes.js";
import { prepareTable, row, startBroker, TOKEN, TOKENS } from "./serving.js";

const CHART = join(ROOT, "helm/mutarank");
const MUTARANK = join(ROOT, "mutarank");
const ROLES = ["topology", "worker", "trainer", "api"];
const LEAST = {
  image: { repository: "registry.example/mutarank" },
  bundles: {
    volume: { persistentVolumeClaim: { claimName: "models" } },
    files: { fraud: "fraud.bundle" },
  },
  kafka: { bootstrapServers: "kafka:9092" },
};
const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** Runs Helm with values over the required ones, and never with the user's own cluster. */
async function helm(words, ...values) {
  const files = [LEAST, ...values].flatMap((one, i) => {
    writeFileSync(join(WORK, `values-${i}.json`), JSON.stringify(one));
    return ["--values", `values-${i}.json`];
  });
  const env = { PATH: process.env.PATH, HOME: WORK, KUBECONFIG: join(WORK, "kubeconfig") };
  const options = { cwd: WORK, env };
  return (await promisify(execFile)("helm", [...words, CHART, ...files], options)).stdout;
}

/** The rendered objects, by "Kind/name". Kubernetes reads YAML 1.1, in which "no" is false. */
async function render(values = {}, release = "rank") {
  const documents = parseAllDocuments(await helm(["template", release], values), {
    version: "1.1",
  });
  assert.deepEqual(
    documents.flatMap((one) => one.errors),
    [],
  );
  return Object.fromEntries(
    documents.map((one) => one.toJS()).map((one) => [`${one.kind}/${one.metadata.name}`, one]),
  );
}

const workload = (objects, role) =>
  objects[`${role === "topology" ? "StatefulSet" : "Deployment"}/rank-${role}`].spec;
const pod = (objects, role) => workload(objects, role).template.spec;
const container = (objects, role) => pod(objects, role).containers[0];
const variables = ({ env }) => Object.fromEntries(env.map(({ name, value }) => [name, value]));
const rolesWith = (objects, arg) =>
  ROLES.filter((role) => container(objects, role).args.includes(arg));
const selects = (selector, { labels }) =>
  Object.entries(selector).every(([name, value]) => labels[name] === value);
const rolesOf = (objects, selector) =>
  ROLES.filter((role) => selects(selector, workload(objects, role).template.metadata));

test("the chart passes helm lint, also with the manual's values, and has the product's version", async () => {
  const examples = [...read("docs/kubernetes.md").matchAll(/^```yaml\n(.*?)^```/gms)];
  assert.notEqual(examples.length, 0);
  await helm(["lint", "--strict"]);
  await helm(["lint", "--strict"], ...examples.map((block) => parse(block[1])));
  const version = read("pom.xml").match(/<version>(.*?)</)[1];
  assert.equal(parse(read("helm/mutarank/Chart.yaml")).appVersion, version);
});

test("a value that is missing, misspelt or of the wrong type is refused by name", async () => {
  for (const [values, message] of [
    [{ image: { repository: "" } }, /set image\.repository/],
    [{ kafka: { bootstrapServers: "" } }, /set kafka\.bootstrapServers/],
    [{ bundles: { volume: null } }, /set bundles\.volume/],
    [{ bundles: { files: null } }, /set bundles\.files/],
    [{ bundles: { files: { "a=b": "a.bundle" } } }, /a=b/],
    [{ image: { tag: 1.1 } }, /image.tag/],
    [{ worker: { replica: 3 } }, /replica\b/],
    [{ api: { args: ["--max-pending", 1000000] } }, /api.args/],
    [{ args: ["--port=9000"] }, /sets --port itself/],
  ]) {
    await assert.rejects(render(values), ({ stderr }) => message.test(stderr));
  }
  await assert.rejects(render({}, "2nd"), /start with a letter/);
});

test("each role scales apart, unprivileged, with a volume behind every mount", async () => {
  const objects = await render({
    topology: { replicas: 3, state: { size: "50Gi", storageClass: "fast" } },
    trainer: { replicas: 0 },
    kafka: { secret: "kafka-client" },
    tokens: { secret: "labelers" },
  });
  assert.deepEqual(
    ROLES.map((role) => workload(objects, role).replicas),
    [3, 2, 0, 1],
  );
  for (const role of ROLES) {
    const { selector, volumeClaimTemplates = [] } = workload(objects, role);
    const { volumes, securityContext, enableServiceLinks } = pod(objects, role);
    assert.deepEqual(rolesOf(objects, selector.matchLabels), [role]);
    assert.deepEqual(rolesWith(objects, `--roles=${role}`), [role]);
    assert.deepEqual(
      container(objects, role)
        .volumeMounts.map(({ name }) => name)
        .sort(),
      [...volumes, ...volumeClaimTemplates.map((one) => one.metadata)]
        .map(({ name }) => name)
        .sort(),
    );
    assert.equal(enableServiceLinks, false);
    assert.match(read("docker/Dockerfile"), new RegExp(`^USER ${securityContext.runAsUser}$`, "m"));
    assert.equal(container(objects, role).securityContext.readOnlyRootFilesystem, true);
  }
  assert.deepEqual(workload(objects, "topology").volumeClaimTemplates[0].spec, {
    accessModes: ["ReadWriteOnce"],
    storageClassName: "fast",
    resources: { requests: { storage: "50Gi" } },
  });
  assert.deepEqual(rolesWith(objects, "--kafka-config=/secrets/kafka/client.properties"), ROLES);
  assert.deepEqual(rolesWith(objects, "--tokens=/secrets/tokens/tokens.csv"), ["api"]);
  assert.deepEqual(rolesOf(objects, objects["Service/rank-api"].spec.selector), ["api"]);
  assert.equal(objects["ServiceMonitor/rank-pods"], undefined);
});

test("only workers get a GPU, the CUDA image and the toleration", async () => {
  const spot = { key: "spot", operator: "Exists" };
  const objects = await render({
    image: { tag: "7" },
    worker: { gpu: { enabled: true, runtimeClassName: "nvidia" }, tolerations: [spot] },
  });
  for (const role of ROLES) {
    const { image, resources } = container(objects, role);
    const { tolerations, runtimeClassName } = pod(objects, role);
    assert.deepEqual(
      [image.split(":")[1], resources.limits, tolerations?.map(({ key }) => key), runtimeClassName],
      role === "worker"
        ? ["7-cuda", { memory: "4Gi", "nvidia.com/gpu": 1 }, ["spot", "nvidia.com/gpu"], "nvidia"]
        : ["7", { memory: "4Gi" }, undefined, undefined],
    );
  }
  assert.deepEqual(rolesWith(objects, "--device=gpu"), ["worker"]);
});

test("the ServiceMonitor finds every pod once, under the job that the alerts name", async () => {
  const objects = await render({ serviceMonitor: { enabled: true, labels: { release: "no" } } });
  const { metadata, spec } = objects["ServiceMonitor/rank-pods"];
  const [service, ...others] = Object.values(objects).filter(
    (one) => one.kind === "Service" && selects(spec.selector.matchLabels, one.metadata),
  );
  assert.deepEqual(others, []);
  assert.deepEqual(rolesOf(objects, service.spec.selector), ROLES);
  assert.equal(spec.endpoints[0].port, service.spec.ports[0].name);
  assert.equal(metadata.labels.release, "no");
  const job = `job="${service.metadata.labels[spec.jobLabel]}"`;
  assert.ok(read("docker/prometheus/alerts.yml").includes(job));
});

test("values stay text, and a role's variable beats the common one", async () => {
  const texts = ["no", "007", "1e3", "", "a: b # c", '"it\'s" \\ {{ é }}', "two\nlines"];
  const env = Object.fromEntries(texts.map((text, i) => [`V${i}`, text]));
  const objects = await render({
    args: texts,
    env: { ...env, OWN: "common" },
    envSecrets: ["123"],
    api: { env: { OWN: "" }, envSecrets: ["true"], nodeSelector: { fast: "yes" } },
  });
  const api = container(objects, "api");
  assert.deepEqual(api.args.slice(-texts.length), texts);
  assert.deepEqual(variables(api), { ...variables(api), ...env, OWN: "" });
  assert.equal(variables(container(objects, "topology")).OWN, "common");
  assert.deepEqual(
    api.envFrom.map(({ secretRef }) => secretRef.name),
    ["123", "true"],
  );
  assert.deepEqual(pod(objects, "api").nodeSelector, { fast: "yes" });
});

test("an upgrade is refused if topology pods of two images would run together", async (t) => {
  const live = (await render({ image: { tag: "old" } }))["StatefulSet/rank-topology"];
  const apps = { groupVersion: "apps/v1", version: "v1" };
  const listOf = (groupVersion, kinds) => ({
    groupVersion,
    resources: kinds.map((kind) => ({ kind, name: `${kind.toLowerCase()}s`, namespaced: true })),
  });
  const answers = {
    "/version": { major: "1", minor: "33", gitVersion: "v1.33.0" },
    "/api": { versions: ["v1"] },
    "/api/v1": listOf("v1", ["Service"]),
    "/apis": { groups: [{ name: "apps", versions: [apps], preferredVersion: apps }] },
    "/apis/apps/v1": listOf("apps/v1", ["StatefulSet", "Deployment"]),
    "/apis/apps/v1/namespaces/default/statefulsets/rank-topology": live,
  };
  const cluster = createServer((request, response) => {
    const answer = answers[request.url.split("?")[0]];
    response.writeHead(answer ? 200 : 404, { "Content-Type": "application/json" });
    response.end(JSON.stringify(answer));
  }).listen(0, "127.0.0.1");
  t.after(() => cluster.close());
  await once(cluster, "listening");
  const upgrade = (running, replicas, tag) => {
    live.status = { replicas: running };
    const server = `--kube-apiserver=http://127.0.0.1:${cluster.address().port}`;
    const flags = ["--is-upgrade", "--dry-run=server", "--disable-openapi-validation", server];
    return helm(["template", "rank", ...flags], { image: { tag }, topology: { replicas } });
  };
  await assert.rejects(upgrade(2, 2, "new"), /every topology pod must stop/);
  await assert.rejects(upgrade(1, 2, "new"), /every topology pod must stop/);
  await upgrade(2, 0, "old");
  await upgrade(0, 2, "new");
  await upgrade(1, 1, "new");
});

/** Starts a role's container as a process, with folders for its mounts and any free port. */
async function serve(t, objects, role, sources) {
  const own = container(objects, role);
  const folders = own.volumeMounts.map(({ name, mountPath }) => {
    const { secret, persistentVolumeClaim } =
      pod(objects, role).volumes.find((one) => one.name === name) ?? {};
    const source = secret?.secretName ?? persistentVolumeClaim?.claimName;
    const folder = source ? join(sources, source) : join(WORK, role, name);
    mkdirSync(folder, { recursive: true });
    return [mountPath, folder];
  });
  const mounts = Object.fromEntries(folders);
  const paths = new RegExp(`(?<=^|=)(${Object.keys(mounts).join("|")})(?=/|$)`);
  const here = (word) =>
    word
      .replace(paths, (path) => mounts[path])
      .replace("--host=0.0.0.0", "--host=127.0.0.1")
      .replace(`--port=${own.ports[0].containerPort}`, "--port=0");
  const env = {
    ...process.env,
    ...Object.fromEntries(own.env.map(({ name, value }) => [name, here(value)])),
    JAVA_OPTS: `${process.env.JAVA_OPTS} -Djava.io.tmpdir=${mounts["/tmp"]}`,
  };
  const server = start(MUTARANK, own.args.map(here), { env });
  // The roles then close side by side, which is quicker than one after another.
  t.after(() => server.child.kill());
  const announcement = () => server.text.split("\n").find((line) => /HTTP: \S+\. .*}$/.test(line));
  const line = await until(role, announcement, 120).catch(() => assert.fail(server.text));
  return JSON.parse(line).message.match(/HTTP: (\S+)\. /)[1];
}

test("the containers' commands start together, answer their probes and fill two queues", async (t) => {
  const sources = join(WORK, "sources");
  const file = (source, name) => {
    mkdirSync(join(sources, source), { recursive: true });
    return join(sources, source, name);
  };
  const bundle = file("models", "fraud.bundle");
  prepareTable(MUTARANK, bundle);
  symlinkSync(bundle, file("models", "churn 2.bundle"));
  writeFileSync(file("labelers", "tokens.csv"), TOKENS);
  writeFileSync(file("kafka-client", "client.properties"), "security.protocol=PLAINTEXT\n");
  const kafka = await startBroker(MUTARANK, bundle);
  const objects = await render({
    bundles: { files: { churn: "churn 2.bundle" } },
    kafka: { bootstrapServers: kafka, partitions: 1, secret: "kafka-client" },
    tokens: { secret: "labelers" },
    env: { MUTARANK_AUDIT_SHARE: "0" },
  });

  const urls = await Promise.all(ROLES.map((role) => serve(t, objects, role, sources)));
  for (const [i, role] of ROLES.entries()) {
    const { startupProbe, livenessProbe, readinessProbe, ports } = container(objects, role);
    for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe]) {
      assert.equal(httpGet.port, ports[0].name);
      await until(
        `${role}'s ${httpGet.path}`,
        async () => (await fetch(urls[i] + httpGet.path)).ok,
      );
    }
    assert.match(await (await fetch(`${urls[i]}/metrics`)).text(), /^mutarank_model_up\{/m);
    assert.ok(existsSync(join(WORK, role, "state/instance")));
  }

  for (const model of ["fraud", "churn"]) {
    const ids = [0, 1, 2].map((i) => `${model}-${i}`);
    const input = ids.map((id, i) => row(id, 100 + 300 * i)).join("\n");
    run("kcat", ["-P", "-b", kafka, "-t", `${model}.inputs`], { input });
    const queue = `${urls[ROLES.indexOf("api")]}/${model}/queue?collapse=false`;
    await until(`the queue of ${model}`, async () => {
      const answer = await fetch(queue, { headers: { Authorization: `Bearer ${TOKEN}` } });
      assert.deepEqual((await answer.json()).items.map(({ id }) => id).sort(), ids);
      return true;
    });
    assert.equal((await fetch(queue)).status, 401);
  }
});
