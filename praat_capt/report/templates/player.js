// Plays the stretch of any button with data-start and data-end inside an element with data-sound,
// and then the model's in its data-model.
const EDGE_S = 0.02; // aligners' boundaries are often this far off
const CLICK_WITHIN_S = 0.15; // of an embedded sound's end
const BEFORE_MODEL_MS = 350;
let sounds, context, decoded, fetched, playing;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

function say(text) {
  const message = document.getElementById("message");
  message.textContent = text;
  message.hidden = !text;
}

function timeOfClick(buffer) {
  const samples = buffer.getChannelData(0);
  let loudest = samples.length - Math.round(CLICK_WITHIN_S * buffer.sampleRate);
  for (let n = loudest; n < samples.length; n++) if (samples[n] > samples[loudest]) loudest = n;
  return loudest / buffer.sampleRate;
}

async function playEmbedded(sound, start, end, signal) {
  context ??= new AudioContext();
  context.resume();
  if (decoded?.sound !== sound) {
    decoded = { sound, buffer: context.decodeAudioData(bytesOf(sound.mp3).buffer) };
  }
  const source = new AudioBufferSourceNode(context, { buffer: await decoded.buffer });
  if (signal.aborted) return;
  source.connect(context.destination);
  source.start(0, timeOfClick(source.buffer) - (sound.click - start), end - start);
  signal.onabort = () => source.stop();
  await new Promise((resolve) => (source.onended = resolve));
}

function loaded(url) {
  const audio = new Audio(url);
  return new Promise((resolve, reject) => {
    audio.onloadedmetadata = () => resolve(audio);
    audio.onerror = reject;
  });
}

// A server without range requests gives a sound that cannot be sought in, unless it is all here.
async function seekable(url, end) {
  if (fetched?.url === url) return loaded(fetched.copy);
  const audio = await loaded(url);
  const reach = audio.seekable.length && audio.seekable.end(0);
  if (location.protocol === "file:" || reach >= Math.min(end, audio.duration)) return audio;
  const copy = URL.createObjectURL(await (await fetch(url)).blob());
  if (fetched) URL.revokeObjectURL(fetched.copy);
  fetched = { url, copy };
  return loaded(copy);
}

async function playLinked(sound, start, end, signal) {
  const audio = await seekable(sound.url, end);
  if (signal.aborted) return;
  audio.currentTime = Math.max(start, 0);
  signal.onabort = () => audio.pause();
  await audio.play();
  while (!audio.paused && audio.currentTime < end) await wait(5);
  audio.pause();
}

async function playStretch(number, start, end, signal) {
  const sound = sounds[number];
  const lag = sound.lag ?? 0;
  const how = sound.mp3 ? playEmbedded : playLinked;
  await how(sound, +start - EDGE_S + lag, +end + EDGE_S + lag, signal);
}

async function play(button) {
  const again = playing?.button === button;
  playing?.controller.abort();
  if (again && button.matches(".play")) return;
  sounds ??= JSON.parse(document.getElementById("sounds").textContent);
  const number = button.closest("[data-sound]")?.dataset.sound;
  if (!number) return say("This page has no sound for this recording.");
  say("");
  const mine = (playing = { button, controller: new AbortController() });
  const { signal } = mine.controller;
  const { start, end, model } = button.dataset;
  button.classList.add("playing");
  try {
    await playStretch(number, start, end, signal);
    if (model && !signal.aborted) {
      await wait(BEFORE_MODEL_MS);
      await playStretch(...model.split(" "), signal);
    }
  } catch {
    if (!signal.aborted) {
      say("This recording cannot be played: it or this page was moved, or the browser does not " +
        `know its format. ${document.getElementById("message").dataset.remedy}`);
    }
  }
  if (playing === mine) playing = undefined;
  if (playing?.button !== button) button.classList.remove("playing");
}
