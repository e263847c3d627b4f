import { onSubmit, valuesOf } from "../_shared/form/fields.js";

onSubmit(".collect-input", valuesOf);
