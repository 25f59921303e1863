// The models that the service had when the view was drawn.

import { get } from "./api.js";
import { modelInUrl } from "./location.js";

export let models = [];

export const modelNamed = (name) => models.find((model) => model.name === name);
export const chosenModel = () => modelNamed(modelInUrl()) ?? models[0];

export async function loadModels() {
  ({ models } = await get("models"));
}

export const modelsChanged = async () => JSON.stringify((await get("models")).models) !== JSON.stringify(models);
